export function totalOf(lines) {
  let total = 0;
  for (const line of lines) {
    total += line.price.amount * line.count; // planted: thrown error
  }
  return total;
}
