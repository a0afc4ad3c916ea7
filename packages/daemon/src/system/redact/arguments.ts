import { isPath } from './names.ts'
import { looksGenerated, mixesLettersAndDigits } from './shapes.ts'
import type { Syntax } from './syntax.ts'

/** The rest of one command, over continued lines. */
const SAME_COMMAND = String.raw`(?:[^\n|;&]|(?<=\\)\n){0,300}?`
const WORD = String.raw`(?:'([^'\n]{4,4096})'|\\?"((?:[^"\\\n]|\\"(?=\S)){4,4096})\\?"|([^\s"'\x60\\-][^\s"'\x60\\]{3,4095}))`

/** A secret that is the word after `lead`, in a command that has one of these names. */
function argument(label: string, programs: string[], lead: string): Syntax {
  return {
    label,
    hints: programs,
    pattern: new RegExp(String.raw`\b(?:${programs.join('|')})(?=\s)${SAME_COMMAND}\s(?:${lead})${WORD}`, 'dg'),
    accepts: (value) => !isPath(value) && !/^(?:file:|fileb:|@|\$\w+$|[\d.:]+:\d+$)/.test(value),
  }
}

const MYSQL = ['mysql', 'mysqldump', 'mysqladmin', 'mysqlimport', 'mysqlsh', 'mariadb', 'mariadb-dump']
const LOGINS = ['docker', 'podman', 'nerdctl', 'buildah', 'skopeo', 'registry', 'oras', 'az', 'oc', 'cf'].map(
  (name) => `${name} login`,
)

/** Secrets that a command takes by position, or under an option whose name does not say so. */
export const ARGUMENTS: Syntax[] = [
  argument('password', ['curl'], String.raw`(?:-u ?|--(?:proxy-)?user[ =])["']?[^\s:]{1,64}:`),
  argument('password', MYSQL, '-p'),
  { ...argument('password', ['sshpass'], ''), pattern: new RegExp(String.raw`\bsshpass (?:-v )?-p ?${WORD}`, 'dg') },
  argument(
    'password',
    [...LOGINS, 'mongo', 'mongosh', 'mongodump', 'mongorestore', 'twine upload', 'cqlsh', 'cypher-shell'],
    '(?:-p|--password) ',
  ),
  argument('password', ['redis-cli', 'valkey-cli'], '(?:-a|--pass|AUTH) '),
  argument('password', ['redis-server', 'redis-cli'], '(?:--)?requirepass '),
  argument('password', ['sqlcmd', 'bcp', 'mosquitto_pub', 'mosquitto_sub', 'unzip', 'ipmitool'], '-P ?'),
  argument('password', ['ldapsearch', 'ldapadd', 'ldapmodify', 'add-generic-password'], '-w '),
  argument('password', ['keytool', 'jarsigner'], '-(?:src|dest)?(?:store|key)pass '),
  argument('password', ['smbclient', 'rpcclient'], String.raw`(?:-U ?|--user=)["']?[^\s%]{1,64}%`),
  argument('password', ['lftp'], String.raw`-u ["']?[^\s,]{1,64},`),
  argument('password', ['net use'], String.raw`/user:\S{1,64} (?!/)`),
  argument('password', ['ConvertTo-SecureString'], `(?<=String )(?=["'])`),
  argument('secret', ['ngrok'], '(?:add-)?authtoken '),
  argument('secret', ['doctl'], '-t '),
  argument(
    'secret',
    ['env:set', 'config set', 'secrets set', 'config:set', 'setx'],
    '[A-Z_]{0,60}(?:KEY|TOKEN|SECRET|PASSWORD) ',
  ),
  argument('secret', ['env add', 'secret put', 'secret set', 'password-stdin', 'with-token'], '<<< ?'),
  argument('password', ['openssl'], 'pass:'),
  argument(
    'password',
    ['htpasswd'],
    String.raw`-[a-zA-Z]{0,4}b[a-zA-Z]{0,4} (?:\S{1,200} ){1,2}(?=\S{1,200}(?:$|\n| [|>&;]))`,
  ),
  argument('password', ['rabbitmqctl'], String.raw`(?:add_user|change_password) \S{1,64} `),
  argument('password', ['alias set', 'config host add'], String.raw`https?://\S{1,200} \S{1,64} `),
  argument('password', ['admin user add'], String.raw`(?<=add )\S{1,64} \S{1,64} `),
  argument('secret', ['user-secrets set'], String.raw`(?<=set )(?!-)\S{1,200} `),
  argument('secret', ['gh secret set'], '(?:-b|--body)[ =]'),
  argument('secret', ['secretsmanager'], '--secret-(?:string|binary)[ =]'),
  argument('secret', ['put-parameter', 'keyvault secret set'], '--value[ =]'),
  argument('secret', ['configure set'], '(?:aws_secret_access_key|aws_session_token) '),
  argument(
    'secret',
    ['config set', 'config set-credentials'],
    String.raw`\S{0,100}(?:_authToken|[._]password|[._]token|--secret \S{1,64}) `,
  ),
  argument('secret', ['vault login', 'operator unseal'], String.raw`(?=[\w.+/=-]{20})(?!\w+=\w)`),
  // Every pair of a command that stores secrets.
  {
    label: 'secret',
    hints: ['--from-literal', 'kv put', 'kv patch', 'vault write', 'secrets set'],
    pattern: new RegExp(
      String.raw`=(?<=(?:create secret${SAME_COMMAND}--from-literal[= ]|(?:kv put|kv patch|vault write|secrets set)${SAME_COMMAND}\s)["']?\w[\w.-]{0,63}=)${WORD}`,
      'dg',
    ),
    accepts: (value) =>
      looksGenerated(value) || (value.length >= 8 && mixesLettersAndDigits(value) && !/^[@$]/.test(value)),
  },
  {
    label: 'secret',
    hints: [
      '--password-stdin',
      '--with-token',
      '--data-file=-',
      'secret create',
      'secret put',
      'secret set',
      'sudo -S',
      'pass insert',
      'chpasswd',
    ],
    pattern: new RegExp(
      String.raw`\b(?:echo(?: -n)?|printf(?: ["']?%s["']?)?) ${WORD} ?\|[^\n|]{0,200}?(?:--password-stdin|--with-token|--data-file=-|secret (?:create|put|set)|sudo -S|pass insert|chpasswd)`,
      'dg',
    ),
  },
]
