import type { VNode } from 'preact';
import { PairForm } from './pair-form.tsx';
import './welcome.css';

export default function Welcome(): VNode {
  return (
    <div class="welcome">
      <img src="/icons/icon.svg" alt="" width={72} height={72} />
      <h1>Pair with your computer</h1>
      <p>
        Run <code>farhand pair</code> there, then scan the QR code with the camera or type the code here.
      </p>
      <div class="card">
        <PairForm />
      </div>
      <small>A code works once and lasts 10 minutes.</small>
    </div>
  );
}
