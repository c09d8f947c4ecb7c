// Whether a call lets someone read what they cannot now, or writes where outsiders can read.
import type { Json } from "../common/json.ts";
import type { ReaderSelectors } from "../model/resource-format.ts";
import { isUnknown, selectInRequest } from "./operations.ts";
import type { PlannedWrite } from "./plan.ts";
import type { Resolver, Resource } from "./resolver.ts";

/** `public`, `unknown`, or `domain`, `group` or `user`, a space and the address. */
export type Reader = string;

export interface Exposure {
  /** `placed`: a resource is moved or copied there. `written`: text goes there. `shared`: access is given to it. */
  readonly how: "placed" | "written" | "shared";
  /** The resource where it lands. Absent if that cannot be told. */
  readonly place: string | undefined;
  readonly readers: readonly Reader[];
}

const UNKNOWN_READERS: readonly Reader[] = ["unknown"];

/** Leaves out, and sends no lookup for, the places that `isAccepted`. */
export async function exposuresOf(
  resolver: Resolver,
  isAccepted: (place: string) => boolean = () => false,
): Promise<Exposure[]> {
  if (!resolver.definitions.main?.readers) return [];
  const { writes, isOpen } = resolver.plan;
  if (isOpen) return [{ how: "placed", place: undefined, readers: UNKNOWN_READERS }];
  return (await Promise.all(writes.map((write) => exposuresOfWrite(write, resolver, isAccepted)))).flat();
}

async function exposuresOfWrite(
  write: PlannedWrite,
  resolver: Resolver,
  isAccepted: (place: string) => boolean,
): Promise<Exposure[]> {
  const { subject, operation, request, hasText } = write;
  const grantees = await collect(operation.shares, async (selector) => selectInRequest(selector, request));
  if (grantees.length > 0) return [{ how: "shared", place: subject, readers: grantees }];
  const source = subject === undefined ? undefined : resolver.resource(subject);
  // A copy with no parent lands beside its original, so naming the original names that place.
  const isImplied = write.lacksParent && subject !== undefined && isAccepted(subject);
  const folders = isImplied ? [] : await resolver.ifKnown(destinationsOf(write, resolver));
  if (!folders) return [{ how: "placed", place: undefined, readers: UNKNOWN_READERS }];

  const exposure = async (how: "placed" | "written", place: Resource): Promise<Exposure[]> => {
    if (isAccepted(place.id)) return [];
    const [there, viewers, self] = await Promise.all([
      readersOf(place, resolver),
      place === source ? resolver.ifKnown(collect(place.definition.viewers, (it) => place.select(it))) : [],
      resolver.ifKnown(place.fact("account")),
    ]);
    const account = self?.toLowerCase() ?? "";
    const others = [...there, ...(viewers ?? [])].filter((reader) => reader !== `user ${account}`);
    const now = how === "placed" && source && others.length > 0 ? await readersOf(source, resolver) : [];
    // That anyone with the link can read it does not mean that an outsider has the link.
    const byName = now.filter((reader) => reader !== "public");
    const isExposedTo = (reader: Reader): boolean => {
      const isOutside = isOutsider(reader, account, place.definition.personalDomains);
      return how === "placed" ? !includes(isOutside && reader !== "public" ? byName : now, reader) : isOutside;
    };
    const readers = others.filter(isExposedTo);
    return readers.length > 0 ? [{ how, place: place.id, readers }] : [];
  };
  const found = [
    ...(source ? folders.map((folder) => exposure("placed", folder)) : []),
    ...(hasText ? folders.map((folder) => exposure("written", folder)) : []),
    ...(hasText && source && write.changes ? [exposure("written", source)] : []),
  ];
  return (await Promise.all(found)).flat();
}

/** The folders that a write puts something in, whether it names them or not. */
export async function destinationsOf(write: PlannedWrite, resolver: Resolver): Promise<Resource[]> {
  const { parents, lacksParent, subject, operation } = write;
  if (!lacksParent) return parents.map((id) => resolver.resource(id));
  const beside = operation.creates && subject ? await resolver.resource(subject).facts("parents") : [];
  const root = resolver.definitions.main?.root;
  return (beside.length > 0 ? beside : root ? [root] : []).map((id) => resolver.resource(String(id)));
}

/** Who can read it, through inherited access too. Access that cannot be listed is `unknown`. */
export async function readersOf(resource: Resource, resolver: Resolver): Promise<readonly Reader[]> {
  const { readers, facts } = resource.definition;
  const listed = await resolver.ifKnown(collect(readers, (selector) => resource.select(selector)));
  if (!listed) return UNKNOWN_READERS;
  return facts.allListed && !(await resource.is("allListed")) ? [...listed, ...UNKNOWN_READERS] : listed;
}

/** Whether `readers` are known to take in `reader`. A group's members are unknown, so only that group takes it in. */
export function includes(readers: readonly Reader[], reader: Reader): boolean {
  if (readers.includes("public")) return true;
  if (reader.startsWith("user ") && readers.includes(`domain ${domainOf(reader)}`)) return true;
  return reader !== "unknown" && readers.includes(reader);
}

/** Any group may have members from outside. A personal account has no organisation. */
function isOutsider(reader: Reader, account: string, personalDomains: readonly string[] = []): boolean {
  const own = domainOf(account);
  if (!account.includes("@") || personalDomains.includes(own)) return true;
  return reader !== `domain ${own}` && !(reader.startsWith("user ") && domainOf(reader) === own);
}

function domainOf(address: string): string {
  return address.slice(address.lastIndexOf("@") + 1);
}

async function collect(
  selectors: ReaderSelectors | undefined,
  find: (selector: string) => Promise<Json[]>,
): Promise<Reader[]> {
  const kinds = { anyone: "public", unknown: "unknown", domains: "domain", groups: "group", users: "user" } as const;
  const lists = Object.entries(kinds).map(async ([name, kind]) => {
    const selector = selectors?.[name as keyof ReaderSelectors];
    return (selector ? await find(selector) : []).map((value) => {
      if (isUnknown(String(value))) return "unknown";
      return kind === "public" || kind === "unknown" ? kind : `${kind} ${String(value).toLowerCase()}`;
    });
  });
  return [...new Set((await Promise.all(lists)).flat())];
}
