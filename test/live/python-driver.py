"""Runs exported programs as they are, with the SDK pointed at the stand-in.

Usage: python-driver.py URL TOKEN PROGRAM...
Prints one line of JSON: each program's summaries, or its traceback.
"""

import contextlib
import functools
import io
import json
import os
import runpy
import sys
import traceback

import pandas
import vertexai
from google import genai
from google.oauth2.credentials import Credentials

url, token, *programs = sys.argv[1:]
credentials = Credentials(token)
vertexai.init = functools.partial(
    vertexai.init, credentials=credentials, api_endpoint=url, api_transport="rest"
)
genai.Client = functools.partial(
    genai.Client, credentials=credentials, http_options={"base_url": url}
)


def summaries(program):
    os.chdir(os.path.dirname(program))
    names = runpy.run_path(program, run_name="__main__")
    if "evaluate" in names:
        names["result"] = names["evaluate"](pandas.read_json("rows.jsonl", lines=True))
    results = [value for value in names.values() if type(value).__name__ == "EvalResult"]
    return [json.loads(pandas.Series(each.summary_metrics).to_json()) for each in results]


outcomes = {}
for program in programs:
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            outcomes[program] = {"summaries": summaries(program)}
    except BaseException:
        outcomes[program] = {"error": traceback.format_exc()}
print(json.dumps(outcomes))
