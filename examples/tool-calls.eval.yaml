# Needs no key. Did the assistant call the right tool, with the right arguments?
dataset: tool-calls.jsonl
metrics:
  - tool_call_valid
  - tool_name_match
  - tool_parameter_key_match
  - tool_parameter_kv_match
