import { copy } from '../../kernel/copy.ts';
import { declaredHere, Seal } from '../../kernel/guards/shared-data.ts';
import type { Channel } from '../../kernel/streams/channel.ts';

/** The model that people face. They all share it, so it is sealed against changes. */
export class DeployedModel<M> {
  private decoy: M | undefined;
  /** On the model, and on the event that announced it. */
  private seal: Seal | undefined;
  private readonly errorAtDeclaration = declaredHere();

  constructor(
    private readonly channel: Channel<M>,
    public current: M,
    /** Under the fault `unseen`, gives what people are shown in place of every model. */
    private readonly makeDecoy?: () => M,
  ) {
    // Untraced, a sample is put down to the current model, so the learner does not learn of the decoy.
    if (!makeDecoy) channel.trace();
  }

  get shown(): M {
    return this.decoy === undefined ? this.current : this.decoy;
  }

  announce(): void {
    this.decoy ??= this.makeDecoy?.();
    const event = copy(this.shown);
    this.seal = new Seal([event, this.current]);
    this.channel.next(event);
  }

  verify(): void {
    if (!this.seal?.isBroken) return;
    throw this.errorAtDeclaration(
      'The deployed model, which every agent shares, was changed during the round. Work on a copy, as in `copy(model)`.',
    );
  }
}
