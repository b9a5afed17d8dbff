import { useEffect, useState } from 'react';
import { loadReviews, loadStock } from './api.js';

export function Stock() {
  const [state, setState] = useState('Loading');
  useEffect(() => {
    Promise.all([loadStock(), loadReviews()]).then(() => setState('Nothing in stock'));
  }, []);
  return <p role="status">{state}</p>;
}
