// The command's definition reads this as it starts, so it imports nothing.

export const TUNABLE_MODELS = ['gemini-3.5-flash', 'gemini-3.1-flash-lite'] as const;

export const ADAPTER_SIZES = {
  1: 'ADAPTER_SIZE_ONE',
  4: 'ADAPTER_SIZE_FOUR',
  8: 'ADAPTER_SIZE_EIGHT',
  16: 'ADAPTER_SIZE_SIXTEEN',
};

export const TUNING_DEFAULTS = { baseModel: TUNABLE_MODELS[0], validationShare: 0.2, seed: 0 };

export interface TuningOptions {
  bucket?: string;
  /** The column of labels, or those that the user chose for each metric. */
  human?: string;
  labelColumns?: Map<string, string>;
  baseModel?: string;
  validationShare?: number;
  seed?: number;
  epochs?: number;
  learningRateMultiplier?: number;
  adapterSize?: keyof typeof ADAPTER_SIZES;
}
