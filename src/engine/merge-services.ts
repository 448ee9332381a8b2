type Intersection<Union> = (Union extends unknown ? (each: Union) => void : never) extends (
  all: infer All,
) => void
  ? All
  : never;

/** Calls go by name alone, so a name that two services use would lose one of the two functions. */
export function mergeServices<Services extends object[]>(...services: Services) {
  const names = services.flatMap((service) => Object.keys(service));
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated) throw new Error(`Two of the engine's services have a function named ${repeated}.`);
  return Object.assign({}, ...services) as Intersection<Services[number]>;
}
