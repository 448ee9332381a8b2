// The real Vertex AI SDK, in a virtual environment of its own that is made on first use.
import { pythonWith } from '../support/python-environment.js';

const VERSION = '2.13.0';
// The `evaluation` extra also brings LiteLLM, which EvalTask does not use.
const PACKAGES = `google-cloud-aiplatform==${VERSION} pandas openpyxl pyarrow tqdm scikit-learn jsonschema ruamel.yaml pyyaml`;

/** The path of a Python that has the SDK. It needs Python 3.10 or later on the PATH. */
export const installSdk = () => pythonWith(`vertex-sdk-${VERSION}`, PACKAGES);
