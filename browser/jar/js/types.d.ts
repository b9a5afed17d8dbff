// The members of a storage state, as Playwright writes them. package storage mirrors the outer ones.

export interface Item { name: string; value: string }
export interface Origin { localStorage?: Item[]; indexedDB?: Database[] }
export interface Database { name: string; version: number; stores: Store[] }
export interface Keyed { keyPath?: string; keyPathArray?: string[] }
export interface Index extends Keyed { name: string; multiEntry: boolean; unique: boolean }
export interface Store extends Keyed { name: string; autoIncrement: boolean; records: StoredRecord[]; indexes: Index[] }

/** Has key or keyEncoded unless its store has a key path, and value or valueEncoded. */
export type StoredRecord = Record<string, any>;
