export function Sowing() {
  return (
    <table className="sowing">
      <tbody>
        <tr><th>Crop</th><th>Month</th></tr>
        <tr><td>Leek</td><td>March</td></tr>
      </tbody>
    </table>
  );
}
