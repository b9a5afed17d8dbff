import { createRoot } from 'react-dom/client';
import { Basket } from './Basket.jsx';
import { Sowing } from './Sowing.jsx';
import { Stock } from './Stock.jsx';
import './theme.css';
import './shop.css';

createRoot(document.getElementById('root')).render(
  <main>
    <h1>Seed shop</h1>
    <Stock />
    <Basket />
    <Sowing />
  </main>,
);
