/** A fitted model that lives in another language. Each query is a trip to its process, so ask for many rows at once. */
export abstract class Estimator {
  /** One prediction for each row. */
  predict<Prediction = number>(rows: readonly unknown[]): Prediction[] {
    return this.call('predict', rows);
  }

  /** Like `predict`, for another of its methods, such as `predict_proba`. */
  abstract call<Prediction = number>(method: string, rows: readonly unknown[]): Prediction[];
}
