import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { type ComponentChildren, h, type VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { CodeBlock } from '../feed/code-block.tsx';
import { Words } from '../feed/words.tsx';
import { Text } from '../ui/text.tsx';
import { Source } from './parts.tsx';
import './markdown.css';

/** The lexer is worse than linear on some input, so longer text is shown as written. */
const LONGEST = 50_000;

const all = (tokens: Token[]): ComponentChildren => (tokens as MarkedToken[]).map(draw);

/** The address is always shown: it is part of what is approved, and an image is never fetched. */
function link({ href, text, title, tokens }: Tokens.Link | Tokens.Image): VNode {
  const address = <Text text={href} />;
  const target = /^(https?:\/\/|mailto:)/i.test(href) ? (
    <a href={href} target="_blank" rel="noopener noreferrer">
      {address}
    </a>
  ) : (
    address
  );
  return text === href && !title ? (
    target
  ) : (
    <>
      {all(tokens)} ({target}
      {title && <Text text={` ${title}`} />})
    </>
  );
}

function table({ header, rows }: Tokens.Table): VNode {
  const row = (cells: Tokens.TableCell[]): VNode =>
    h(
      'tr',
      null,
      cells.map((cell) => h(cell.header ? 'th' : 'td', { style: { textAlign: cell.align } }, all(cell.tokens))),
    );
  return (
    <table>
      <thead>{row(header)}</thead>
      <tbody>{rows.map(row)}</tbody>
    </table>
  );
}

function draw(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case 'space':
      return null;
    case 'heading':
      return h(token.depth < 3 ? 'h3' : 'h4', { 'aria-level': 3 }, all(token.tokens));
    case 'paragraph':
      return <p>{all(token.tokens)}</p>;
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return h(token.type, null, all(token.tokens));
    case 'br':
    case 'hr':
      return h(token.type, null);
    case 'list':
      return token.ordered ? <ol start={Number(token.start)}>{all(token.items)}</ol> : <ul>{all(token.items)}</ul>;
    case 'list_item':
      return <li>{all(token.tokens)}</li>;
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'code':
      return <CodeBlock text={token.text} info={token.lang} />;
    case 'codespan':
      return (
        <code>
          <Text text={token.text} />
        </code>
      );
    case 'link':
    case 'image':
      return link(token);
    case 'table':
      return table(token);
    case 'text':
      return token.tokens ? all(token.tokens) : <Words text={token.text} />;
    case 'escape':
      return token.text;
    default:
      // HTML, comments and link definitions: a renderer would hide them, but the agent reads them.
      return (
        <span class="source">
          <Text text={token.raw} />
        </span>
      );
  }
}

function render(text: string): VNode {
  if (text.length > LONGEST) return <Source text={text} />;
  try {
    return <div class="markdown">{all(Lexer.lex(text))}</div>;
  } catch {
    // Nesting deep enough to overflow the stack.
    return <Source text={text} />;
  }
}

export default function Markdown({ text }: { text: string }): VNode {
  return useMemo(() => render(text), [text]);
}
