import { useState } from 'react';
import { totalOf } from './prices.js';

const LINES = [{ name: 'Chard', count: 2, price: { amount: 3 } }, { name: 'Leek', count: 1 }];

export function Basket() {
  const [total, setTotal] = useState(0);
  const [packets, setPackets] = useState(3);
  const addUp = () => setTotal(totalOf(LINES));
  const addPacket = () => setPackets(packets - 1); // planted: wrong handler
  return (
    <section id="offers">
      <h2 className="price">{total} crowns for {packets} packets</h2>
      <button onClick={addUp}>Add up</button>
      <button id="more" onClick={addPacket}>One more</button>
      <div className="checkout">
        <button id="pay" onClick={() => setTotal(0)}>Pay</button>
        <div className="toasts" />
      </div>
    </section>
  );
}
