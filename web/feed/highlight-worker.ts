import { common, createLowlight } from 'lowlight';

/** A run of code and the classes that colour it. */
export type Run = [text: string, classes: string];
type Node = ReturnType<typeof lowlight.highlight>['children'][number];

const lowlight = createLowlight(common);

function runs(node: Node, classes: string): Run[] {
  if (node.type === 'text') return [[node.value, classes]];
  if (node.type !== 'element') return [];
  return node.children.flatMap((child) => runs(child, [node.properties.className].flat().join(' ')));
}

addEventListener('message', ({ data: { text, language }, ports }: MessageEvent<{ text: string; language: string }>) => {
  if (!lowlight.registered(language)) return;
  ports[0]?.postMessage(lowlight.highlight(language, text).children.flatMap((node) => runs(node, '')));
});
