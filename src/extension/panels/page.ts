import { createBirpc, type BirpcReturn } from 'birpc';
import { randomUUID } from 'node:crypto';
import { Uri, type WebviewPanel } from 'vscode';
import { wire } from './wire.js';

/**
 * Shows `webview/NAME/main.tsx` in a new or restored panel, and answers its calls with `host`.
 * A hidden page is unloaded, so pages ask for their state on load and are only ever told of changes,
 * with `.asEvent`.
 */
export function loadPage<Page extends object, Host extends object>(
  panel: WebviewPanel,
  extensionUri: Uri,
  name: string,
  host: Host,
): BirpcReturn<Page, Host> {
  const { webview } = panel;
  const folder = Uri.joinPath(extensionUri, 'dist', 'webview');
  const address = (file: string) => webview.asWebviewUri(Uri.joinPath(folder, file)).toString();
  const nonce = randomUUID();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource} 'nonce-${nonce}'`,
    `font-src ${webview.cspSource}`,
    "base-uri 'none'",
    "form-action 'none'",
  ];

  let open = true;
  panel.onDidDispose(() => (open = false));
  const page = createBirpc<Page, Host>(host, {
    ...wire,
    bind: 'functions',
    post: (packet) => open && webview.postMessage(packet),
    on: (listener) => webview.onDidReceiveMessage(listener),
  });

  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [folder] };
  webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
    <meta property="csp-nonce" content="${nonce}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Evalpad</title>
    <link rel="stylesheet" href="${address(`${name}.css`)}">
  </head>
  <body>
    <div id="page"></div>
    <script nonce="${nonce}" src="${address(`${name}.js`)}"></script>
  </body>
</html>`;
  return page;
}
