import { DEFAULT_GEMINI_JUDGE } from '../../../models/names.js';
import type { Candidate } from '../../../run/plan.js';
import { googleModel } from '../../template.js';
import { DEFAULT_JUDGE } from '../sdk.js';
import { call, Code, indent, literal } from '../syntax/code.js';
import type { Program } from './program.js';

function resourceName(model: string): string {
  if (model.startsWith('projects/')) return literal(model);
  return `f"projects/{PROJECT}/locations/{LOCATION}/publishers/google/models/${model}"`;
}

/** A judge is always named, since the one that the service would choose is past its retirement. */
export function judgeModel(program: Program, judge: string, usersDefault = ''): Code {
  const model = googleModel(judge);
  if (model) return new Code(resourceName(model));
  const standIn = googleModel(usersDefault) ?? googleModel(DEFAULT_GEMINI_JUDGE)!;
  const meant = judge || usersDefault;
  if (meant && !googleModel(meant)) {
    program.warn(`Vertex AI cannot judge with ${meant}, so ${standIn} takes its place.`);
  }
  program.setUp.add(`${DEFAULT_JUDGE} = ${resourceName(standIn)}`);
  return new Code(DEFAULT_JUDGE);
}

function generation(program: Program, candidate: Candidate): string {
  const model = candidate.kind === 'prompt' && googleModel(candidate.model);
  if (!model) {
    const what = candidate.kind === 'prompt' ? candidate.model : 'JavaScript';
    const message = `The SDK cannot call ${what}: write the function for ${candidate.name} yourself.`;
    program.warn(message, candidate.file);
    return `raise NotImplementedError(${literal(`Return the response of ${candidate.name}.`)})`;
  }
  if (candidate.tools) program.warn(`The tools of ${candidate.name} are left out.`, candidate.file);
  program.imports.add('from google import genai');
  program.setUp.add('client = genai.Client(vertexai=True, project=PROJECT, location=LOCATION)');
  const { systemInstruction, generationConfig } = candidate;
  const config = {
    ...(systemInstruction && { system_instruction: systemInstruction }),
    ...generationConfig,
  };
  const { text } = call('client.models.generate_content', {
    model,
    contents: new Code('prompt'),
    config: Object.keys(config).length > 0 ? config : undefined,
  });
  return `return ${text}.text`;
}

/** A function, because given a model's name the SDK takes no settings, and scores a failed call. */
export function modelFunction(program: Program, candidate: Candidate): Code {
  const body = indent(generation(program, candidate));
  return program.define(candidate.name, (name) => `def ${name}(prompt):\n${body}`);
}
