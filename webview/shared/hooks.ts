import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../src/core/problem.js';

/** The latest answer. The one before stays until it comes, so that nothing flickers. */
export function useAnswer<Value>(ask: () => Promise<Value>, dependencies: unknown[]) {
  const [state, setState] = useState<{ value?: Value; error?: string }>({});
  useEffect(() => {
    let wanted = true;
    ask().then(
      (value) => wanted && setState({ value }),
      (error) => wanted && setState({ error: messageOf(error) }),
    );
    return () => void (wanted = false);
  }, dependencies);
  return state;
}

/** The inner size of the element that is given `ref`. */
export function useSize() {
  const ref = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current!;
    const measure = () => setSize({ width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return { ref, ...size };
}
