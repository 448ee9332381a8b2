import { scanDataset } from './scan.js';

process.once('disconnect', () => process.exit());
await scanDataset({ path: process.argv[2]! }, (profile) => {
  process.send!(profile, () => profile.complete && process.disconnect());
});
