import { BASE64, crossed, type Draw, HEX, type Sample, UPPER, URL_SAFE } from './samples.ts'

/** Rarer formats and contexts, which the rules were also tuned against. */
export function harderSamples(draw: Draw): Sample[] {
  const digits = (length: number): string => draw(length, '0123456789')
  const tokens = {
    'github fine-grained': () => `github_pat_${draw(22)}_${draw(59)}`,
    'anthropic oauth': () => `sk-ant-oat01-${draw(95, URL_SAFE)}`,
    'aws session': () => `ASIA${draw(16, UPPER)}`,
    groq: () => `gsk_${draw(52)}`,
    linear: () => `lin_api_${draw(40)}`,
    shopify: () => `shpat_${draw(32, HEX)}`,
    docker: () => `dckr_pat_${draw(27, URL_SAFE)}`,
    sendgrid: () => `SG.${draw(22, URL_SAFE)}.${draw(43, URL_SAFE)}`,
    telegram: () => `${digits(10)}:AA${draw(33, URL_SAFE)}`,
    atlassian: () => `ATATT3${draw(186, URL_SAFE)}`,
  }
  const opaque = {
    hex: () => draw(64, HEX),
    short: () => draw(20),
    base64: () => `${draw(43, BASE64)}=`,
    uuid: () => [8, 4, 4, 4, 12].map((length) => draw(length, HEX)).join('-'),
  }
  const passwords = {
    chosen: () => `Winter${digits(4)}!`,
    generated: () => draw(18, `${URL_SAFE}!#%*^`),
    words: () => [5, 6, 5].map((length) => draw(length, 'abcdeilmnorstu')).join('-'),
  }
  return [
    ...crossed(tokens, ['| prod | `§` |', 'echo § | tool login', '401 for key (§)', '+SERVICE_TOKEN=§']),
    ...crossed(opaque, [
      'docker run -e JWT_SECRET=§ app',
      'ENV NPM_TOKEN §',
      "os.environ['SERVICE_API_KEY'] = '§'",
      'Client(api_key="§", retries=2)',
      '//npm.test/:_authToken=§',
      'GET /v1/items?access_token=§ HTTP/1.1',
      '- name: API_TOKEN\n  value: §',
      'curl -H "PRIVATE-TOKEN: §" https://h.test',
      'AccountName=a;AccountKey=§;EndpointSuffix=h.test',
      'my api key is §',
    ]),
    ...crossed(passwords, [
      'PGPASSWORD=§ psql -h db',
      'spring.datasource.password=§',
      '      MYSQL_ROOT_PASSWORD: §',
      'amqps://worker:§@mq.test/vhost',
      "'password' => '§',",
      "ALTER USER app WITH PASSWORD '§';",
      'machine h.test login me password §',
      "define('DB_PASSWORD', '§');",
    ]),
  ]
}
