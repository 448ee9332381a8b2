import type { Cells } from '../dataset/types.js';

/** Only what the user chose is sent. A list of keys, since the SDKs take an address here too. */
export interface GenerationConfig {
  temperature?: number;
  top_p?: number;
  top_k?: number;
  max_output_tokens?: number;
  seed?: number;
  stop_sequences?: string[];
  presence_penalty?: number;
  frequency_penalty?: number;
  thinking_config?: {
    thinking_level?: 'minimal' | 'low' | 'medium' | 'high';
    thinking_budget?: number;
  };
}

export interface Message {
  role: 'user' | 'assistant';
  text: string;
}

export interface ToolDeclaration {
  name: string;
  description?: string;
  /** A JSON Schema. */
  parameters?: Record<string, unknown>;
}

export interface ToolCall {
  name: string;
  /** Text when the model's arguments were not a JSON object. */
  arguments: Cells | string;
}

/** All that a model is sent, apart from the address and the key. */
export interface ModelRequest {
  /** `provider/model`. */
  model: string;
  system?: string;
  messages: Message[];
  config: GenerationConfig;
  /** A JSON Schema that binds the reply, where the endpoint can do that. */
  schema?: Record<string, unknown>;
  tools?: ToolDeclaration[];
}

export interface Tokens {
  input: number;
  /** Thinking included. */
  output: number;
  thinking: number;
}

export interface Reply {
  text: string;
  toolCalls?: ToolCall[];
  tokens: Tokens;
  latencyMs: number;
}

/** A failure here concerns one request. One that dooms the whole run is thrown as a ProblemError. */
export type CallResult<Value> = { value: Value } | { failure: string; partialText?: string };

/** What a provider answered, and the tokens that it charged for, failure or not. */
export type Answer<Value> = CallResult<Value> & { tokens?: Tokens };

export interface Usage {
  calls: number;
  cache_hits: number;
  input_tokens: number;
  /** Thinking included. */
  output_tokens: number;
  thinking_tokens: number;
}

export interface Pacing {
  qps?: number;
  concurrency?: number;
  /** Seconds for which a failing call is retried. */
  retryTimeout?: number;
}

export interface Wait {
  /** Milliseconds since the epoch. */
  until: number;
  reason: string;
}

/** The editor's Language Model API, which exists only in the extension host. */
export interface EditorModels {
  /** Names as they follow `vscode/`. */
  list(): Promise<string[]>;
  generate(request: ModelRequest, signal: AbortSignal): Promise<EditorReply>;
}

export type EditorReply =
  | Pick<Reply, 'text' | 'toolCalls' | 'tokens'>
  | { error: 'not-found' | 'no-permission' | 'blocked' | 'other'; message: string };

/** How models are reached: directly in the command, through the extension host in the editor. */
export interface Transport {
  fetch: typeof fetch;
  /** Addresses and keys under their environment names, from wherever the shell keeps them. */
  env: Record<string, string | undefined>;
  editorModels?: EditorModels;
}

export interface CallOptions {
  /** Calls that differ only in this are cached apart. */
  sample?: number;
  /** Ignores any stored reply, and replaces it. */
  fresh?: boolean;
  /** Of the calls that wait, higher ones start first, and equal ones in the order of asking. */
  priority?: number;
  /** Added to as the call is made or found in the cache. */
  usage: Usage;
}

/** Any request to a provider that should be paced, retried and cached. */
export interface Call<Value> {
  /** `provider/name`. It gives the destination, and the name under which replies are listed. */
  model: string;
  /** JSON that holds all else on which the reply depends. */
  request: object;
  /** One attempt. It fails with a CallError or a ProblemError, as `providerFetch` does. */
  send(signal: AbortSignal, transport: Transport): Promise<Answer<Value>>;
}

/** Paced, retried and cached model calls for one run. A cancelled call rejects. */
export interface Models {
  generate(request: ModelRequest, options: CallOptions): Promise<CallResult<Reply>>;
  /** The stored reply, with no call made. */
  cached(request: ModelRequest, sample?: number): Reply | undefined;
  /** Texts asked for together are batched, and each is cached alone. */
  embed(model: string, text: string, options: CallOptions): Promise<CallResult<number[]>>;
  isEmbedded(model: string, text: string): boolean;
  call<Value>(call: Call<Value>, options: CallOptions): Promise<CallResult<Value>>;
  stored<Value>(call: Omit<Call<Value>, 'send'>): Value | undefined;
}
