/** Small pieces that the panel and the output renderer share. */

import { Button, caretDownIcon, caretRightIcon } from '@jupyterlab/ui-components';
import * as React from 'react';

import { Tone } from '../outcomes';
import { Place, needsAttention } from '../report';
import { Item, Result, repairOf } from '../result';
import { placeLabel } from '../text';
import { Session, Workspace } from '../workspace';

export interface Context {
  workspace: Workspace;
  session: Session;
  result: Result;
}

type ButtonProps = React.ButtonHTMLAttributes<HTMLButtonElement>;

export function Badge({ tone, children }: React.PropsWithChildren<{ tone: Tone }>) {
  return (
    <span className="tfh-badge" data-tone={tone}>
      {children}
    </span>
  );
}

export function Link(props: ButtonProps) {
  return <button type="button" className="tfh-link" {...props} />;
}

/** The second half of a double click does nothing: the first may have put another button under the pointer. */
export function Action({ primary, onClick, ...props }: ButtonProps & { primary?: boolean }) {
  const className = `tfh-action${primary ? ' tfh-primary' : ''}`;
  return <Button small className={className} onClick={event => event.detail < 2 && onClick?.(event)} {...props} />;
}

export function Caret({ open }: { open: boolean }) {
  const icon = open ? caretDownIcon : caretRightIcon;
  return <icon.react tag="span" className="tfh-caret" />;
}

export function PlaceLink({ context, place, label }: { context: Context; place: Place; label?: string }) {
  const { workspace, session, result } = context;
  return (
    <Link aria-label={`Go to ${placeLabel(place)}`} onClick={() => void workspace.jump(session, result, place)}>
      {label ?? placeLabel(place)}
    </Link>
  );
}

export function ApplyButton({ context, item, inNotebook }: { context: Context; item: Item; inNotebook?: boolean }) {
  const { workspace, session, result } = context;
  const repair = repairOf(item);
  if (!repair) {
    return null;
  }
  const unsafe = repair.safety === 'unsafe';
  const apply = (event: React.MouseEvent) => {
    workspace.bringForward(session);
    // After the Enter key, a cursor in the cell would take a second Enter as typing.
    const focus = inNotebook && event.detail > 0;
    void session.fixes.apply(result.keyOf(item), { preview: result.needsPreview(item), focus });
  };
  return (
    <Action
      primary={!unsafe && ('kind' in item || ('verdict' in item && needsAttention(item)))}
      title={repair.summary.replaceAll('`', '')}
      onClick={apply}
    >
      {result.actionOn(item)}
    </Action>
  );
}
