const SECRET_NAMES = [
  /(^|\/)(\.env([._-][^/]*)?|[^/]+\.env|\.envrc|\.dev\.vars)$/i,
  /(^|\/)(\.(npmrc|pypirc|netrc|pgpass|htpasswd|git-credentials)|id_(rsa|dsa|ecdsa|ed25519)(_sk)?)$/i,
  /(^|\/)\.?(credentials|secrets?)(\.(json|ya?ml|toml|ini|txt))?$/i,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate)$/i,
]
const SAMPLE = /\.(example|sample|template|dist)$/i

export function hasSecretName(path: string): boolean {
  return !SAMPLE.test(path) && SECRET_NAMES.some((name) => name.test(path))
}
