// Tests reach loopback only, whatever keys, addresses or proxies the developer's shell holds.
for (const name of Object.keys(process.env)) {
  if (/(_API_KEY|_BASE_URL|_PROXY)$|^GOOGLE_|^EVALPAD_JUDGE$/i.test(name)) delete process.env[name];
}
process.env.METADATA_SERVER_DETECTION = 'none';
process.env.GCE_METADATA_HOST = '127.0.0.1:1';
process.env.STORAGE_EMULATOR_HOST = 'http://127.0.0.1:1';
process.env.NO_GCE_CHECK = 'true';
