/** Runs the call that the first argument names, and prints `{result}` or `{error, status, code}` as one JSON line. */
export async function report(calls) {
  let outcome;
  try {
    outcome = { result: await calls[process.argv[2]]() };
  } catch (error) {
    const status = error.status ?? error.statusCode ?? error.$metadata?.httpStatusCode;
    outcome = {
      error: error.constructor.name,
      name: error.name,
      status,
      code: error.code,
      message: error.message,
    };
  }
  process.stdout.write(`${JSON.stringify(outcome)}\n`, () => process.exit(0));
}
