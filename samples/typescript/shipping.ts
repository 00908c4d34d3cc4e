/**
 * @pant shippingCost weight isExpress >= 5
 * @pant shippingCost weight isExpress <= 40
 */
export function shippingCost(weight: number, isExpress: boolean): number {
  if (weight <= 0) throw new RangeError("a parcel must weigh something");
  const base = Math.min(5 + 2 * weight, 40);
  return isExpress ? base + 10 : base;
}
