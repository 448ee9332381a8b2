import type { Destination } from './destination.js';

export const SIGN_IN =
  'Sign in with "gcloud auth application-default login", or set GOOGLE_APPLICATION_CREDENTIALS to a credentials file.';

/** The code and the advice for a 401 or a 403 from Google Cloud. */
export function vertexAdvice(
  { project }: Destination,
  status: number,
  body: string,
): [code: string, advice: string] {
  if (status === 401) return ['missing-credentials', SIGN_IN];
  if (/requires a quota project|USER_PROJECT_DENIED/.test(body)) {
    const command = `gcloud auth application-default set-quota-project ${project}`;
    return ['no-permission', `Name the project that pays with: ${command}`];
  }
  if (body.includes('SERVICE_DISABLED')) {
    const service = /"service"\s*:\s*"([\w.-]+)"/.exec(body)?.[1] ?? 'aiplatform.googleapis.com';
    const command = `gcloud services enable ${service} --project ${project}`;
    return ['api-disabled', `Enable the API with: ${command}`];
  }
  if (body.includes('BILLING_DISABLED')) {
    const command = `gcloud billing projects link ${project} --billing-account ACCOUNT`;
    return ['no-permission', `Enable billing with: ${command}`];
  }
  const command = `gcloud projects add-iam-policy-binding ${project} --member user:EMAIL --role roles/aiplatform.user`;
  return ['no-permission', `Your account needs the Vertex AI User role: ${command}`];
}
