import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { startStandIn } from '../../support/stand-in.js';
import { openEditor } from '../support/editor.js';

/** Tunnels to the one port, whatever it is asked for, and keeps what was sent. */
async function startProxy(port) {
  const sent = [];
  const server = createServer((_, response) => response.writeHead(403).end());
  server.on('connect', ({ url }, socket) => {
    if (!url.endsWith(`:${port}`)) return void socket.destroy();
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, connect(port, '127.0.0.1'), socket, () => {});
    socket.on('data', (bytes) => sent.push(bytes));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, sent };
}

describe("the editor's proxy", () => {
  let editor, standIn;
  after(async () => {
    await editor?.close();
    await standIn.close();
  });

  it('carries every model call', async () => {
    standIn = await startStandIn();
    const { port } = new URL(standIn.url);
    const proxy = await startProxy(port);
    editor = await openEditor({
      files: {
        'rows.csv': 'response\nHello\n',
        'a.metric.md': '---\ndataset: rows.csv\njudge: local/judge\nscale: [0, 1]\n---\n{response}',
      },
      file: 'a.metric.md',
      settings: { 'http.proxy': proxy.url },
      // The stand-in, in a spelling of 127.0.0.1 that the editor does not exempt from the proxy.
      env: { LOCAL_BASE_URL: `http://[::ffff:7f00:1]:${port}/local/v1` },
    });
    await editor.codeLens('Run Evaluation').click();
    await editor.codeLens('1 of 1 scored').waitFor();
    const carried = Buffer.concat(proxy.sent)
      .toString()
      .match(/POST \/local\/v1/g);
    assert.deepEqual([carried?.length, standIn.requests.length], [4, 4]);
  });
});
