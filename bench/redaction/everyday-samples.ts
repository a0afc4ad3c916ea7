import { BASE64, crossed, type Draw, HEX, type Sample } from './samples.ts'

/** Connection strings, credential files, and the arguments and output of commands. Used for tuning. */
export function everydaySamples(draw: Draw): Sample[] {
  const passwords = {
    word: () => draw(9, 'abcdeilmnorstu'),
    chosen: () => `Heron${draw(4, '0123456789')}!`,
  }
  const keys = { hex: () => `a1${draw(30, HEX)}`, base64: () => `k7Q${draw(40, BASE64)}=` }
  const logins = { login: () => Buffer.from(`me:${draw(9)}`).toString('base64') }
  return [
    ...crossed(passwords, [
      'Driver={ODBC Driver 18};Server=db;Uid=sa;Pwd=§;',
      'DSN=sales;UID=me;PWD={§}',
      'Data Source=db;User ID=sa;Password=§;Encrypt=true',
      'sql.Open("mysql", "app:§@tcp(db:3306)/shop")',
      'jdbc:sqlserver://db;user=sa;password=§',
      'jdbc:mysql://db/shop?user=a&password=§',
      'jdbc:oracle:thin:scott/§@db:1521:orcl',
      'sqlplus -s scott/§@orcl',
      'DSN=scott/§@db.test:1521/orcl',
      'host=db user=app password=§ sslmode=require',
      'cache.test:6380,password=§,ssl=True',
      '     1→machine h.test\n     2→  login me\n     3→  password §',
      '+db.test:5432:shop:app:§',
      '[pypi]\nusername = me\npassword = §',
      'apiVersion: v1\nkind: Secret\nstringData:\n  smtp: §\n',
      '@@ -1,3 +1,4 @@\n kind: Secret\n stringData:\n+  smtp: "§"\n',
      'mysql -h db \\\n  -u root -p§ shop',
      'sshpass -p § ssh -p 2222 h.test',
      'docker login -u me -p § r.test',
      'redis-cli -h cache -a § ping',
      "sqlcmd -S db -U sa -P '§'",
      'htpasswd -bc .htpasswd me §',
      'echo § | docker login -u me --password-stdin',
      'aws ssm put-parameter --name /a/b --type SecureString --value §',
      'az keyvault secret set --vault-name v -n db --value "§"',
      'pass show work/db ⇒ §\n',
      'cd app && op read op://dev/db/credential ⇒ §',
      "kubectl get secret db -o jsonpath='{.data.pw}' | base64 -d ⇒ §",
      'gcloud secrets versions access latest --secret=db ⇒ Exit code: 0\nOutput:\n§',
      'aws secretsmanager get-secret-value --secret-id db ⇒ {\n "Name": "db",\n "SecretString": "§"\n}',
      'aws ssm get-parameter --name db --with-decryption ⇒ {"Parameter": {"Value": "§"}}',
      'cat /run/secrets/db ⇒      1→§',
    ]),
    ...crossed(keys, [
      'https://maps.test/api?q=a&key=§',
      'https://a.blob.test/c?sv=2024&sig=§',
      '//r.test/:_authToken=§',
      '    client-key-data: §',
      '[default]\naws_session_token = §',
      '1\tapiVersion: v1\n2\tdata:\n3\t  smtp: §\n4\tkind: Secret',
      'kind: ConfigMap\ndata:\n  a: b\n---\nkind: Secret\ndata:\n  smtp: |\n    §',
      '{\n "data": {\n  "a": "YQ==",\n  "smtp": "§"\n },\n "kind": "Secret"\n}',
      'kubectl create secret generic s --from-literal=a=b --from-literal=smtp=§',
      'vault kv put secret/app a=b smtp=§',
      'gh secret set DEPLOY --body §',
      'Cookie: theme=dark; session=§',
      'me@box:~$ heroku auth:token\n§\nme@box:~$ ls',
      'ls && gh auth token ⇒ README.md\n§',
      'vault kv get secret/app ⇒ Key     Value\n---     -----\nsmtp    §',
      'az storage account keys list -n a -o tsv ⇒ key1\tFULL\t§',
      'API_TOKEN\u001b[m=\u001b[32m§\u001b[0m',
    ]),
    ...crossed(logins, ['{"auths": {"r.test": {"auth": "§"}}}', '_auth=§']),
    ...crossed({ hash: () => draw(22) }, ['me:$apr1$salt1234$§']),
  ]
}
