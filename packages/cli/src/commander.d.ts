// Types each action's arguments and options from the command's own definition.
declare module 'commander' {
  export * from '@commander-js/extra-typings'
}
