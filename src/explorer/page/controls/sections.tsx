const SELECTORS = { Run: 'body', Parameters: '.parameters', Loop: '.anatomy', Studies: '.studies' };

// The address holds the view, so these cannot be links to anchors.
const goTo = (selector: string) => document.querySelector(selector)?.scrollIntoView();

/** The way to each part of a long page. */
export const Sections = () => (
  <nav class="sections" aria-label="Parts of the page">
    {Object.entries(SELECTORS).map(([name, selector]) => (
      <button
        type="button"
        class={`quiet to-${name.toLowerCase()}`}
        key={name}
        aria-label={`Go to ${name}`}
        onClick={() => goTo(selector)}
      >
        {name}
      </button>
    ))}
  </nav>
);
