# Copies ART 14's source here and patches it to build with Debian's tools and to run on libcore 10.
set -eu
[ -e prepared ] && exit
rm -rf ./*
(cd ../source; tar -c --exclude=./test --exclude=./.pc .) | tar -x --no-same-owner
mkdir -p debian/out
# An empty std::array has a size in this libc++, and no data.
sed -i 's/sizeof(vregs)/vregs.size() * sizeof(uint32_t)/' runtime/art_method-inl.h
# d8 renames any class called java.lang.Record. Records reach ART desugared, so a stand-in will do.
sed -i 's#"java/lang/Record"#"java/lang/RecordStandIn"#' runtime/well_known_classes.cc
# Skip the intrinsics whose methods libcore 10 lacks.
perl -0pi -e '
  s/LOG\(FATAL\) << "Could not find (class|method) of intrinsic ".*?;/self->ClearException(); return nullptr;/gs;
  s/CHECK_EQ\(method->GetInvokeType\(\), invoke_type\);/if (method == nullptr || method->GetInvokeType() != invoke_type) return false;/g
' runtime/runtime_intrinsics.cc
# Frameworks find the current thread in bionic's thread-local slot 7, which glibc leaves unused.
sed -i -E 's/^( *)Thread::self_tls_ = (\w+);/&\n\1static_cast<void**>(__builtin_thread_pointer())[7] = \2;/' \
  runtime/thread.cc runtime/thread_list.cc
touch prepared
