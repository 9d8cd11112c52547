"""Which of Android's C libraries has a symbol. Its linker looks only in those that are named.

The division is not glibc's: `dl_iterate_phdr` is in libdl.so, `ldexp` in libc.so, and `ldexpf` in
libm.so.
"""

import re

# Each also comes with an f and an l at its end.
_MATHS = """
    __signbit acos acosh asin asinh atan atan2 atanh cabs cacos cacosh carg casin casinh catan
    catanh cbrt ccos ccosh ceil cexp cimag clog conj copysign cos cosh cpow cproj creal csin csinh
    csqrt ctan ctanh erf erfc exp exp2 expm1 fabs fdim floor fma fmax fmin fmod frexp hypot ilogb
    lgamma llrint llround log log10 log1p log2 logb lrint lround modf nan nearbyint nextafter
    nexttoward pow remainder remquo rint round scalbln scalbn significand sin sincos sinh sqrt tan
    tanh tgamma trunc
"""
_OTHER_MATHS = """
    __fe_dfl_env drem dremf feclearexcept fedisableexcept feenableexcept fegetenv fegetexcept
    fegetexceptflag fegetround feholdexcept feraiseexcept fesetenv fesetexceptflag fesetround
    fetestexcept feupdateenv finite finitef gamma gamma_r gammaf gammaf_r j0 j0f j1 j1f jn jnf
    ldexpf ldexpl lgamma_r lgammaf_r lgammal_r scalb scalbf signgam y0 y0f y1 y1f yn ynf
"""
_LOADING = """
    android_dlopen_ext android_get_application_target_sdk_version dl_iterate_phdr dladdr dlclose
    dlerror dlopen dlsym dlvsym
"""
_LOGGING = """
    assert buf_print buf_write call_aborter default_aborter get_minimum_priority is_loggable
    is_loggable_len logd_logger print set_aborter set_default_tag set_logger set_minimum_priority
    stderr_logger vprint write write_log_message
"""

LIBC = "libc.so"
# What the NDK offers of these. All the rest of the C library is in libc.so.
BESIDE_LIBC = {
    "libdl.so": frozenset(_LOADING.split()),
    "liblog.so": frozenset(f"__android_log_{name}" for name in _LOGGING.split()),
    "libm.so": frozenset(
        [*(name + end for name in _MATHS.split() for end in ("", "f", "l")), *_OTHER_MATHS.split()]
    ),
}
# Of what a lab has, the functions that came after Android 10, each with its first API level.
_FIRST_API = {"memfd_create": 30, "pthread_cond_clockwait": 30, "ffsl": 31, "ffsll": 31}
# C++ of ART or of a C++ runtime, and what code that was built against glibc's headers imports.
_NEVER = re.compile(
    r"_Z\w+|__gxx_\w+|bcopy|bzero|__assert_fail|__ctype_\w+_loc|__(h_)?errno_location"
    r"|__isoc\d\d_\w+|__[fl]?xstat\w*|gnu_get_libc_\w+"
)


def too_new_for(api: int) -> list[str]:
    return [symbol for symbol, first in _FIRST_API.items() if first > api]


def is_absent(symbol: str, api: int) -> bool:
    """Whether it is known that no public library of a phone has it."""
    return symbol in too_new_for(api) or _NEVER.fullmatch(symbol) is not None


def library_of(symbol: str) -> str:
    """For a symbol of the C library."""
    return next((name for name, symbols in BESIDE_LIBC.items() if symbol in symbols), LIBC)
