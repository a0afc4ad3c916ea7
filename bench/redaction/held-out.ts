import { BASE64, crossed, type Draw, HEX, type Sample, URL_SAFE } from './samples.ts'

/** Once held out, and since used for tuning. */
export function heldOutSamples(draw: Draw): Sample[] {
  const tokens = {
    'github oauth': () => `gho_${draw(36)}`,
    openrouter: () => `sk-or-v1-${draw(64, HEX)}`,
    'google oauth': () => `ya29.${draw(140, URL_SAFE)}`,
    'stripe webhook': () => `whsec_${draw(32)}`,
    vault: () => `hvs.${draw(95, URL_SAFE)}`,
    databricks: () => `dapi${draw(32, HEX)}`,
    figma: () => `figd_${draw(40, URL_SAFE)}`,
    doppler: () => `dp.pt.${draw(43)}`,
  }
  const opaque = { hex: () => draw(40, HEX), urlSafe: () => draw(43, URL_SAFE), base64: () => `${draw(22, BASE64)}==` }
  const passwords = { chosen: () => `Otter_${draw(4, '0123456789')}`, generated: () => draw(16, `${URL_SAFE}!$*+`) }
  return [
    ...crossed(tokens, ['**§** has expired', "['§']", 'DEBUG sending with §\r\n', 'declare -x CI_TOKEN="§"']),
    ...crossed(opaque, [
      '$env:API_KEY = "§"',
      'aws_secret_access_key = §',
      'fly secrets set SESSION_SECRET=§',
      '.env.local:4:NEXTAUTH_SECRET=§',
      'private static final String API_KEY = "§";',
      "headers: { Authorization: 'Bearer §' }",
      '"refresh_token":"§",',
      'apiToken := "§"',
      'Cookie: session=§',
      'gh secret set DEPLOY_KEY --body §',
    ]),
    ...crossed(passwords, [
      'mongodb+srv://root:§@c0.h.test/app',
      'jdbc:postgresql://db/app?user=a&password=§',
      '    - SMTP_PASS=§',
      'connect(host="db", passwd="§")',
      'helm install --set auth.password=§ db',
      'admin_password = "§" # rotate',
      'Password: §',
      'sign in as admin / §',
    ]),
  ]
}
