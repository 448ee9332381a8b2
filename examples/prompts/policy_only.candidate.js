// Stands where your own application would: any function from a row to a response will do.
export default function reply(row) {
  return `Our policy says: ${row.context}`;
}
