import type { JSX } from 'preact';
import { navigate, useAddress, withQuery } from '../navigation.tsx';

/** Keeps what is typed in the address, as `q`. */
export function SearchBox({ label }: { label: string }): JSX.Element {
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      value={useAddress().searchParams.get('q') ?? ''}
      onInput={(event) =>
        navigate(withQuery({ q: event.currentTarget.value, page: undefined }), { replace: true })
      }
    />
  );
}

export function useSearch(): string {
  return useAddress().searchParams.get('q')?.trim().toLowerCase() ?? '';
}
