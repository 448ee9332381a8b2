// Cloud Storage's JSON API, as far as resumable uploads, listings and ranged downloads.
import { allowOnly, expect } from './stand-in-parts.js';

const QUANTUM = 256 * 1024;

/** `objects` maps `gs://` URIs to text. With `keepAtMost`, a chunk is kept only in part. */
export function storageRoutes(objects, { buckets = ['bucket'], pageSize = 2, keepAtMost }) {
  const uploads = [];
  const route = (method, path, parameters, handle) => ({
    method,
    path: new RegExp(`^${path.replace('BUCKET', '([^/]+)')}$`),
    handle(request) {
      const query = Object.fromEntries(new URL(request.url, 'http://stand-in').searchParams);
      allowOnly(query, parameters);
      const [, bucket, name = ''] = request.match;
      return buckets.includes(bucket)
        ? handle({ ...request, query, uri: `gs://${bucket}/${decodeURIComponent(name)}` })
        : { status: 404, message: 'The specified bucket does not exist.' };
    },
  });
  const describe = (uri) => ({
    name: uri.replace(/^gs:\/\/[^/]+\//, ''),
    size: String(Buffer.byteLength(objects.get(uri))),
  });

  function begin({ query, uri, headers, url }) {
    expect(query.uploadType === 'resumable', 'not a resumable upload');
    const id = uploads.push({ uri: uri + query.name, bytes: Buffer.alloc(0) }) - 1;
    const location = `http://${headers.host}${url}&upload_id=${id}`;
    return { status: 200, headers: { location }, body: '' };
  }

  function receive({ query, headers, bytes }) {
    const upload = uploads[query.upload_id];
    const [start, end, total] = /^bytes (\d+)-(\d+)\/(\d+)$/
      .exec(headers['content-range'])
      .slice(1)
      .map(Number);
    expect(start <= upload.bytes.length && end - start + 1 === bytes.length, 'a wrong range');
    expect(end + 1 === total || bytes.length % QUANTUM === 0, 'a chunk of an odd size');
    upload.bytes = Buffer.concat([upload.bytes.subarray(0, start), bytes.subarray(0, keepAtMost)]);
    if (upload.bytes.length < total) {
      return { status: 308, headers: { range: `bytes=0-${upload.bytes.length - 1}` }, body: '' };
    }
    objects.set(upload.uri, upload.bytes.toString());
    return describe(upload.uri);
  }

  function list({ query: { prefix = '', pageToken = 0 }, uri }) {
    const all = [...objects.keys()].filter((each) => each.startsWith(uri + prefix)).sort();
    const end = Number(pageToken) + pageSize;
    const items = all.slice(Number(pageToken), end).map(describe);
    return { ...(items[0] && { items }), ...(end < all.length && { nextPageToken: `${end}` }) };
  }

  function read({ query, uri, headers }) {
    if (!objects.has(uri)) return { status: 404, message: `No such object: ${uri.slice(5)}` };
    if (query.alt !== 'media') return describe(uri);
    const [, start, end] = /^bytes=(\d+)-(\d+)$/.exec(headers.range);
    return { status: 206, body: Buffer.from(objects.get(uri)).subarray(+start, +end + 1) };
  }

  return [
    route('POST', '/upload/storage/v1/b/BUCKET/o', 'uploadType name', begin),
    route('PUT', '/upload/storage/v1/b/BUCKET/o', 'uploadType name upload_id', receive),
    route('GET', '/storage/v1/b/BUCKET/o', 'prefix pageToken', list),
    route('GET', '/storage/v1/b/BUCKET/o/([^/]+)', 'alt', read),
  ];
}
