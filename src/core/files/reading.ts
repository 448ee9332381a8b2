// All that reading a definition takes, YAML included, in one module that loads on first use.
export { DefinitionFile } from './definition-file.js';
export { evalFileListing, namedDataset, pathFrom } from './find-dataset.js';
export { readCurrent } from './project-files.js';
export { candidateEntry, entrySchemas } from './schemas.js';
