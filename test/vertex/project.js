import { useProjects } from '../cli/project.js';
import { vertexService } from '../support/stand-in-vertex.js';

/** As `useProjects`, with Vertex AI's services in the stand-in, as `project.vertex`. */
export function useVertexProjects() {
  const open = useProjects();
  return async (files, serviceOptions, standInOptions) => {
    const vertex = vertexService(serviceOptions);
    const project = await open(files, { ...standInOptions, routes: vertex.routes });
    const sent = (ending) =>
      vertex.calls.filter(({ method, path }) => method === 'POST' && path.endsWith(ending));
    return { ...project, vertex, bodies: (ending) => sent(ending).map(({ body }) => body) };
  };
}

/** Answers the first requests that match with a fault, and lets the later ones through. */
export const failing =
  (ending, fault, times = 1) =>
  ({ path }) =>
    path.endsWith(ending) && times-- > 0 ? fault : undefined;
