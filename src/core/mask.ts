import { oneLine } from '../protocol/visible-text.ts';
import { withoutKeys } from './known-keys.ts';

const TOKEN_SHAPES = [
  /(?:sk|glpat|xox[a-z]|xapp|pypi|tskey)-(?=[\w-]{0,60}[\dA-Z])[\w-]{20,8192}/,
  /(?:gh[pousr]|github_pat|[sr]k_live|[sr]k_test|whsec|dop_v1|shpat|lin_api)_\w{16,8192}/,
  /(?:npm|hf|gsk|tk)_[A-Za-z\d]{28,8192}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  /(?:AIza|ya29\.|GOCSPX-|AGE-SECRET-KEY-)[\w-]{25,8192}/,
  /SG\.[\w-]{16,8192}\.[\w-]{16,8192}/,
  /eyJ[\w-]{8,8192}\.[\w-]{2,8192}\.[\w-]*/,
];

const SECRET_WORD =
  '(?:pass(?:word|wd|phrase)|[_-](?:pass|pwd|auth)|secret|token|credentials?|(?:api|access|private|secret|auth|signing|encryption|master|license)[_-]?key)';
/** `TOKEN_PROD` holds a secret; `TOKEN_FILE` only says where one is. */
const NAME_TAIL = String.raw`(?:_(?!file|path|dir|url|name|id\b|type|count|limit)\w{1,30})?`;
/** A value that starts with `$` refers to a secret, or runs a command that must stay in sight. A quote before a space is a closing one. */
const VALUE = String.raw`(?:\\"[^"\n]*"|"(?!\$[({A-Z]|[\s;|&)])(?:\\.|[^"\\\n]){1,4096}"?|'(?![\s;|&)])[^'\n]+'?|(?!\$[({A-Z_]|[=[{])[^\s"'\x60&;|]+)`;

/** Group 1 is kept. Each pattern is bounded, or starts only at the edge of a word, which keeps the time linear. */
const PATTERNS = [
  /()-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?!["'])[\s\S]*?(?:-----END [A-Z ]{0,50}-----|$)/g,
  new RegExp(String.raw`()(?<![\w-])(?:${TOKEN_SHAPES.map((shape) => shape.source).join('|')})`, 'g'),
  /()(?<!\d)\d{6,12}(?::|%3A)A[\w-]{30,8192}/g,
  /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]+/g,
  /(:\/\/[^\s/:]{0,200}:)[^\s/]{1,500}(?=@)/g,
  /(:\/\/)[\w-]{20,500}(?=@)/g,
  /(authorization\\?["']?[:=] {0,3}\\?["']?(?:[a-z]{3,10} )?)(?![a-z]{3,10} )[\w.~+/=-]{4,8192}/gi,
  /(\bBearer )(?![a-z]{1,19}\b)[\w.~+/=-]{8,8192}/g,
  /(\bcookie: )[^\n"']+/gi,
  /([?&](?:key|sig|signature|x-amz-signature)=)[^\s&"']+/gi,
  /(\bcurl\b[^\n|;]{0,300}? (?:-u ?|--user[ =])["']?[^\s:]{0,100}:)[^\s"']+/g,
  /(\b(?:mysql\w{0,5}|mariadb)\b[^\n|;]{0,300}? -p|\bsshpass -p ?|\bdocker login\b[^\n|;]{0,300}? -p )\S+/g,
  new RegExp(String.raw`(${SECRET_WORD}${NAME_TAIL}\\?["']?(?: {0,3}= {0,3}|: {1,3}|(?<=["']):))${VALUE}`, 'gi'),
  new RegExp(String.raw`(${SECRET_WORD}(?:\*\*: |:\*\* |: (?=\x60))\x60?)[^\s\x60]{1,4096}`, 'gi'),
  new RegExp(String.raw`((?<![\w-])--?[\w-]{0,30}${SECRET_WORD} {1,3})(?!-)${VALUE}`, 'gi'),
];

/** Hides what looks like a credential, in text that is stored or leaves the machine. */
export function maskSecrets(text: string): string {
  return PATTERNS.reduce((masked, pattern) => masked.replace(pattern, '$1[masked]'), withoutKeys(text));
}

/** One short line. Masking comes first, since a secret cut in half is no longer recognised. */
export function maskedLine(text: string): string {
  return oneLine(maskSecrets(text.slice(0, 8192)));
}
