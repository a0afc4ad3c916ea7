import { couldBeName } from './names.ts'
import { looksGenerated, mixesLettersAndDigits } from './shapes.ts'
import type { Syntax } from './syntax.ts'

/** Secrets known by the syntax around them: a connection string, a header, a line of a credential file. */
export const CREDENTIALS: Syntax[] = [
  {
    label: 'password',
    hints: ['://'],
    pattern: /:\/\/[^\s:/"'`<>[\]]{0,128}:(?!\d+[?#,])([^\s/"'`<>\\]{1,256})@(?=[\w[$])/dg,
  },
  { label: 'telegram-token', hints: [':AA'], pattern: /(?<!\d)\d{8,10}:(AA[\w-]{33})(?![\w-])/dg },
  {
    label: 'bearer-token',
    hints: ['earer ', 'oken '],
    pattern: /\b(?:[Bb]earer|: [Tt]oken) ([\w.~+/-]{8,}=*)/dg,
    accepts: (value) => looksGenerated(value) || (value.length >= 12 && mixesLettersAndDigits(value)),
  },
  {
    label: 'secret',
    hints: ['key is', 'token is', 'secret is'],
    pattern: /\b(?:key|token|secret) is:? ["'`]?([\w+/-]{16,}=*)/dg,
    accepts: looksGenerated,
  },
  {
    label: 'basic-auth',
    hints: ['asic '],
    pattern: /\b[Bb]asic ([A-Za-z\d+/]{8,}={0,2})/dg,
    accepts: isLogin,
  },
  {
    label: 'password',
    hints: ['assword ', 'PASSWORD ', 'FIED BY'],
    pattern:
      /\b(?:[Pp]assword(?: is| to)?|PASSWORD|IDENTIFIED BY) ["'`]?([^\s"'`\\()<>=]{5,128}[^\s"'`\\()<>=.,;:])(?![^\s"'`\\.,;)])/dg,
    accepts: (value) => mixesLettersAndDigits(value) && !/^(?:argon2|pbkdf2|sha-?\d|base64|utf-?\d)|:\/\//i.test(value),
  },
  // ADO and ODBC, and JDBC for SQL Server. Beside the other fields, even a plain word is a password.
  {
    label: 'password',
    hints: ['wd=', 'WD=', 'assword=', 'ASSWORD='],
    pattern:
      /(?:pwd|password)=(?:(?<=\b(?:server|source|host|uid|user|id|username|database|databasename|catalog|dsn|driver|port|dbname)=[^\n]{1,200}; ?(?:pwd|password)=)|(?=[^\s;]{1,128}; ?(?:server|data source|host|uid|user|database)\b))(?:\{([^}\n]{1,128})\}|'([^'\n;]{1,128})'|([^\s;"'`\\]{1,128}(?:(?: [^\s;"'`\\=]{1,40}){1,5}(?=;))?))/dgi,
  },
  // libpq
  {
    label: 'password',
    hints: ['password='],
    pattern:
      /password=(?:(?<=\b(?:host|dbname|user|port)=[^\s,]{1,128} password=)|(?=[^\s,]{1,128} (?:host|dbname|sslmode)=))(?:'([^'\n]{1,128})'|([^\s"'`\\]{1,128}))/dg,
  },
  // Go's MySQL driver
  {
    label: 'password',
    hints: ['@tcp', '@unix(', '@cloudsql(', ':3306)', '@(1', '@(localhost'],
    pattern:
      /@(?=(?:tcp[46]?|unix|cloudsql)\(|\((?:[\w.-]{1,100}:\d|\d|localhost))(?<=(?:^|[\s"'`=(/])[\w.-]{1,64}:([^\s"'`/][^\s"'`]{0,127})@)/dg,
  },
  {
    label: 'password',
    hints: ['"mysql"', 'DSN', 'dsn'],
    pattern: /@\/\w(?<=[\s"'`=]\w{1,64}:([^\s"'`/]{1,128})@\/\w)/dg,
  },
  // Oracle
  {
    label: 'password',
    hints: [
      'jdbc:oracle',
      'sqlplus',
      'expdp',
      'impdp',
      'rman ',
      'sqlldr',
      'sql ',
      'onnect ',
      'onnect("',
      "onnect('",
      'CONNECT',
      'conn ',
      'ORACLE',
      'oracle',
    ],
    pattern:
      /(?:jdbc:oracle:\w{3,4}:|\b(?:sqlplus|expdp|impdp|rman target|sqlldr|sql|conn|[Cc]onnect|CONNECT)(?: -\w+){0,3}[ (](?:userid=)?["']?|(?:ORACLE|oracle)\w{0,30}(?:=|: )["']?)[\w$#]{1,64}\/(?:\\?"([^"\n\\]{1,128})\\?"|([^\s@/"'`]{1,128}))@|\b(?:sqlplus|expdp|impdp)(?: -\w+){0,3} \w{1,64}\/([^\s@/"'`]{1,128})/dg,
  },
  {
    label: 'password',
    hints: [':1521', ':1522', ':2484'],
    pattern: /@(?=(?:\/\/)?[\w.-]{1,100}:\d{4}[/:]\w)(?<=(?:^|[\s"'`=(])\w{1,64}\/([^\s@/"'`]{4,128})@)/dg,
  },
  {
    label: 'password',
    hints: [',password='],
    pattern: /:\d{4,5}(?:,\w{1,20}=\w{1,20}){0,5},password=([^\s,"'`\\]{1,128})/dg,
  },
  {
    label: 'secret',
    hints: ['://'],
    pattern: /:\/\/([\w-]{20,256})(?::|:x-oauth-basic)?@/dg,
    accepts: looksGenerated,
  },
  {
    label: 'secret',
    hints: [
      'key=',
      'Key=',
      'KEY=',
      'sig=',
      'ignature=',
      'code=',
      'appid=',
      'APPID=',
      'auth=',
      'jwt=',
      'hmac=',
      'sas=',
      'ticket=',
      'session=',
      'sessionid=',
      'sessionId=',
      'session_id=',
      'sid=',
    ],
    pattern:
      /[?&](?:amp;)?(?:key|sig|(?:x-(?:amz|goog)-)?signature|code|appid|auth|jwt|hmac|sas|ticket|session(?:_?id)?|sid)=([\w%.~+/=-]{8,2048})/dgi,
    accepts: (value) =>
      !couldBeName(value.replace(/%[\dA-F]{2}/gi, '-')) && (looksGenerated(value) || mixesLettersAndDigits(value)),
  },
  {
    label: 'password',
    hints: ['?pa', '&pa', '?pw', '&pw'],
    pattern: /[?&](?:password|passwd|pwd|pass|pw)=([^\s&#"'`\\<>)]{4,128})/dg,
  },
  {
    label: 'cookie',
    hints: ['ookie'],
    pattern: /(?:sess|sid|auth|token|jwt|SESS|SID)[\w.-]{0,20}=(?<=[Cc]ookie[^\n]{1,400})([\w%.+/=:-]{12,4096})/dg,
    accepts: looksGenerated,
  },
  // .netrc
  {
    label: 'password',
    hints: ['login ', 'login\t'],
    pattern:
      /\b(?:machine[ \t]+[\w.:-]{1,128}|default)(?:\s[\s\d→|:+-]{0,24})login[ \t]+\S{1,128}(?:\s[\s\d→|:+-]{0,24})password[ \t]+([^\s\\]{1,256})/dg,
  },
  // .pgpass
  {
    label: 'password',
    hints: [':*:', ':543', ':643', '5432:', ':2506', ':2625'],
    pattern:
      /(?<=[\w*]):(?:\*|[56]43\d|\d5432|2506\d|26257):(?:[A-Za-z_][\w-]{0,63}|\*):(?:[A-Za-z_][\w.@-]{0,63}|\*):([^\s"'`]{1,256})/dg,
    accepts: (value) => !/^[*:]+$/.test(value),
  },
  // A login that is passed to a driver or client.
  {
    label: 'password',
    hints: ['PDO(', 'getConnection(', 'mysqli', 'Sequelize(', 'auth=(', 'BasicAuth(', 'Credential(', '.login('],
    pattern:
      /(?:(?:PDO|getConnection|mysqli(?:_connect)?|Sequelize)\((?:"[^"\n]{1,200}"|'[^'\n]{1,200}'|[\w$.]{1,60}), ?|(?:auth=|BasicAuth|NetworkCredential|\.login)\()["'][^"'\n]{1,64}["'], ?["']([^"'\n]{4,128})["']/dg,
  },
  {
    label: 'password',
    hints: ['requirepass', 'masterauth'],
    pattern: /\b(?:requirepass|masterauth) ["']?([^\s"'`\\]{6,256})/dg,
    accepts: mixesLettersAndDigits,
  },
  {
    label: 'password',
    hints: ['BUNDLE_'],
    pattern: /\bBUNDLE_\w{1,60}__\w{1,20}(?:: |=)["']?[\w.@-]{1,64}:([^\s"'/]{4,256})/dg,
  },
  {
    label: 'secret',
    hints: ['nseal Key', 'ecovery Key'],
    pattern: /(?:Unseal|Recovery) Key(?: \d{1,2})?: ([\w+/=-]{20,200})/dg,
  },
  {
    label: 'api-key',
    hints: ['infura.io/', 'alchemy.com/'],
    pattern: /(?:infura\.io(?:\/ws)?\/v3|g\.alchemy\.com\/v2)\/([\w-]{20,200})/dg,
  },
  // htpasswd and shadow
  {
    label: 'password-hash',
    hints: [':$a', ':$2', ':$1$', ':$5$', ':$6$', ':$y$', 'SHA}'],
    pattern: /\w:(\$(?:apr1|2[abxy]|[156y])\$[\w./$=]{20,200}|\{S?SHA\}[\w+/=]{20,100})/dg,
  },
  // Docker's config.json and .npmrc
  {
    label: 'basic-auth',
    hints: ['auth"', 'auth\\', 'auth=', 'auth =', 'auth:'],
    pattern: /auth\\?"? ?[:=] ?\\?"?([A-Za-z\d+/]{8,}={0,2})/dg,
    accepts: isLogin,
  },
  // An INI file, such as .pypirc or .my.cnf, where even a plain word is a password.
  {
    label: 'password',
    hints: ['[pypi]', '[testpypi]', '[distutils]', '[client]', '[mysql]'],
    pattern: /password(?<=\[(?:pypi|testpypi|distutils|client|mysql)\][\s\S]{1,400}) ?= ?["']?([^\s"'`\\]{4,256})/dg,
  },
  // A remote in rclone.conf
  {
    label: 'secret',
    hints: ['key = '],
    pattern: /\bkey = (?<=\btype = \w{1,30}\r?\n[^[]{0,400})([\w+/=-]{16,512})/dg,
    accepts: looksGenerated,
  },
  // A setting whose name and value are two attributes, as in NuGet.config, web.config and Spring's beans.
  {
    label: 'secret',
    hints: ['" value="'],
    pattern: /\b(?:key|name)="[\w.:-]{0,80}(?:password|passwd|pwd|secret|token|api_?key)" value="([^"\n{]{4,512})"/dgi,
    accepts: (value) => looksGenerated(value) || !/^(?:true|false|[$@%#].*)$/i.test(value),
  },
  // What AWS and Azure answer.
  {
    label: 'secret',
    hints: ['SecretString', 'SecretBinary', 'SecureString', '"keyName"', '.vault.azure.net/secrets/'],
    pattern:
      /"(?:Secret(?:String|Binary)|[Vv]alue(?<=(?:"SecureString"|"keyName"|\.vault\.azure\.net\/secrets\/)[\s\S]{1,600}))": ?"((?:[^"\\\n]|\\.){4,8192})"/dg,
  },
  {
    label: 'password',
    hints: ["PASSWORD '", "password '", "BY '", "by '"],
    pattern: /\b(?:(?:WITH|ENCRYPTED|LOGIN) PASSWORD|IDENTIFIED(?: WITH \w{1,40})? BY) '([^'\n]{4,128})'/dgi,
  },
]

/** `user:password` in base64. */
function isLogin(value: string): boolean {
  return /^[!-9;-~]+:[ -~]+$/.test(Buffer.from(value, 'base64').toString('latin1'))
}
