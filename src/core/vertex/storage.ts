// Cloud Storage. Files go up and down in pieces, so that none is ever held whole.
import { open } from 'node:fs/promises';
import { vertexAdvice } from '../models/google-advice.js';
import { serverMessage } from '../models/http-failure.js';
import { setting } from '../models/names.js';
import { problemError } from '../problem.js';
import { jsonOf, type CloudClient, type CloudRequest } from './client.js';

/** Google takes multiples of 256 KiB. */
const CHUNK_BYTES = 8 * 1024 * 1024;

export const isStorageUri = (text: string): boolean => text.startsWith('gs://');

function parseUri(uri: string): { bucket: string; name: string } {
  const [, bucket, name = ''] =
    /^gs:\/\/([a-z0-9][a-z0-9._-]+[a-z0-9])(?:\/(.*))?$/.exec(uri) ?? [];
  if (bucket) return { bucket, name };
  throw problemError('bad-bucket', `"${uri}" is not of the form gs://bucket or gs://bucket/path.`);
}

export const bucketOf = (uri: string): string => `gs://${parseUri(uri).bucket}`;

/** A bucket's name, or a folder in one, as a URI with no slash at its end. */
export function folderUri(given: string | undefined): string {
  if (!given?.trim()) throw problemError('no-bucket', 'This needs a Cloud Storage bucket.');
  const uri = given.trim().replace(/^(?!\w+:\/\/)/, 'gs://');
  parseUri(uri);
  return uri.replace(/\/+$/, '');
}

export class Storage {
  private readonly address: string;

  constructor(private readonly client: CloudClient) {
    const emulator = setting(client.transport.env, 'STORAGE_EMULATOR_HOST');
    this.address = emulator?.replace(/\/+$/, '') ?? 'https://storage.googleapis.com';
    if (!/^https?:\/\//.test(this.address) || !URL.canParse(this.address)) {
      throw problemError(
        'bad-address',
        'STORAGE_EMULATOR_HOST must start with http:// or https://.',
      );
    }
  }

  async upload(path: string, uri: string): Promise<void> {
    const { bucket, name } = parseUri(uri);
    const base = `/upload/storage/v1/b/${bucket}/o`;
    const query = new URLSearchParams({ uploadType: 'resumable', name }).toString();
    const session = await this.send(uri, `${base}?${query}`, { json: {} });
    // Only the query is taken from the reply, which thus cannot lead the token to another host.
    const { search } = new URL(session.headers.get('location') ?? '', this.address);
    const file = await open(path);
    try {
      const { size } = await file.stat();
      for (let start = 0; start < size;) {
        const bytes = Buffer.alloc(Math.min(CHUNK_BYTES, size - start));
        await file.read(bytes, 0, bytes.length, start);
        const headers = { 'content-range': `bytes ${start}-${start + bytes.length - 1}/${size}` };
        const request = { method: 'PUT' as const, headers, bytes, accept: [308] };
        const reply = await this.send(uri, base + search, request);
        // A 308 says how much has been kept, which may be less than was sent.
        const kept = Number(reply.headers.get('range')?.split('-')[1]) + 1;
        if (reply.status !== 308) return;
        if (!(kept > start)) throw problemError('upload-stalled', `The upload to ${uri} stalled.`);
        start = kept;
      }
    } finally {
      await file.close();
    }
  }

  /** The URIs that start with this one. */
  async list(uri: string): Promise<string[]> {
    const { bucket, name: prefix } = parseUri(uri);
    const objects: string[] = [];
    let pageToken: string | undefined;
    do {
      const query = new URLSearchParams({ prefix, ...(pageToken && { pageToken }) }).toString();
      const page = jsonOf<{ items?: { name: string }[]; nextPageToken?: string }>(
        await this.send(uri, `/storage/v1/b/${bucket}/o?${query}`),
      );
      for (const { name } of page.items ?? []) objects.push(`gs://${bucket}/${name}`);
      pageToken = page.nextPageToken;
    } while (pageToken);
    return objects;
  }

  async *download(uri: string): AsyncGenerator<Buffer> {
    const { bucket, name } = parseUri(uri);
    if (!name) throw problemError('bad-bucket', `${uri} names a bucket, not a file in one.`);
    const path = `/storage/v1/b/${bucket}/o/${encodeURIComponent(name)}`;
    const size = Number(jsonOf<{ size: string }>(await this.send(uri, path)).size);
    for (let start = 0; start < size; start += CHUNK_BYTES) {
      const headers = { range: `bytes=${start}-${Math.min(start + CHUNK_BYTES, size) - 1}` };
      const { status, body } = await this.send(uri, `${path}?alt=media`, { headers });
      yield body;
      // An object that is stored compressed comes whole, whatever the range.
      if (status === 200) return;
    }
  }

  private async send(uri: string, path: string, request: Omit<CloudRequest, 'url'> = {}) {
    const accept = [403, 404, ...(request.accept ?? [])];
    const reply = await this.client.send({ ...request, url: this.address + path, accept });
    if (reply.status !== 403 && reply.status !== 404) return reply;
    const [bucket, body] = [bucketOf(uri), reply.body.toString()];
    const said = `Cloud Storage answered ${reply.status} for ${uri}${serverMessage(body)}.`;
    if (reply.status === 404) {
      const advice = `Check the name, or make the bucket: gcloud storage buckets create ${bucket}`;
      throw problemError('not-in-storage', `${said} ${advice}`);
    }
    const role = `Your account needs the Storage Object User role: gcloud storage buckets add-iam-policy-binding ${bucket} --member user:EMAIL --role roles/storage.objectUser`;
    const [code, advice] = /\bstorage\.objects\.\w+/.test(body)
      ? ['no-permission', role]
      : vertexAdvice(this.client.destination, reply.status, body);
    throw problemError(code, `${said} ${advice}`);
  }
}
