export async function loadStock() {
  const answer = await (await fetch('/api/stock')).json();
  if (!answer.items) {
    console.error('No stock', answer); // planted: logged error
  }
  return answer.items ?? [];
}

export async function loadReviews() {
  const response = await fetch('/api/reveiws'); // planted: failed request
  return response.ok ? response.json() : [];
}
