package arthook;

/** What a framework claims where frameworks differ. A case that needs a promise is skipped without it. */
public enum Promise {
    /** What a callback throws is thrown to the caller. */
    CALLBACK_THROW_REACHES_CALLER,
    /** What a callback throws is dropped, and the call goes on. */
    CALLBACK_THROW_IS_DROPPED,

    /** Every hook on a method runs, and each can be removed alone. */
    SECOND_HOOK_STACKS,
    /** Only the newest hook on a method runs. */
    SECOND_HOOK_REPLACES,
    /** Hooking a hooked method throws, and the first hook stays. */
    SECOND_HOOK_IS_REFUSED,

    /** Hooking a static method does not run its class's initialiser. */
    CLASS_STAYS_UNINITIALISED,
    /** A hook may be removed while a call of it has yet to run the original. */
    UNHOOKS_DURING_A_CALL,
    /** A native method may get its body from RegisterNatives after it is hooked. */
    FOLLOWS_REGISTER_NATIVES,
    /** It makes no exception for intrinsics, or for the core library's methods that it calls itself. */
    HOOKS_CORE_INTERNALS,
    /** Its hooks run in a debuggable VM too. */
    WORKS_WHEN_DEBUGGABLE,
    /** Two threads may hook or unhook the same method at the same time. */
    HOOKS_ATOMICALLY,
    /** The original of a method that asks who called it, such as Class.forName, still sees that caller. */
    ORIGINAL_SEES_ITS_CALLER,
}
