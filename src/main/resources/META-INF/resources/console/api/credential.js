const SLOT = "sluice.credential";

export const hasCredential = () => sessionStorage.getItem(SLOT) !== null;

export const keepCredential = (secret) => sessionStorage.setItem(SLOT, secret);

export const forgetCredential = () => sessionStorage.removeItem(SLOT);

export function authorization() {
  if (!hasCredential()) return {};
  // A header holds bytes, and Sluice takes a key's as UTF-8.
  const bytes = new TextEncoder().encode(sessionStorage.getItem(SLOT));
  return { Authorization: `Bearer ${String.fromCharCode(...bytes)}` };
}
