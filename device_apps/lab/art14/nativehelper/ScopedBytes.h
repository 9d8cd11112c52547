// The bytes of a byte[] or of a direct buffer. libcore 10 uses this, and libnativehelper 14 has dropped it.
#pragma once
#include <nativehelper/JNIHelp.h>

template <typename Byte, jint kReleaseMode>
class ScopedBytes {
 public:
  ScopedBytes(JNIEnv* env, jobject object) : env_(env) {
    static auto byte_array = static_cast<jclass>(env->NewGlobalRef(env->FindClass("[B")));
    if (object == nullptr) {
      jniThrowNullPointerException(env, nullptr);
    } else if (env->IsInstanceOf(object, byte_array)) {
      array_ = static_cast<jbyteArray>(object);
      bytes_ = env->GetByteArrayElements(array_, nullptr);
    } else {
      bytes_ = static_cast<jbyte*>(env->GetDirectBufferAddress(object));
    }
  }
  ScopedBytes(const ScopedBytes&) = delete;
  ~ScopedBytes() {
    if (array_) env_->ReleaseByteArrayElements(array_, bytes_, kReleaseMode);
  }
  Byte* get() const { return bytes_; }

 private:
  JNIEnv* env_;
  jbyteArray array_ = nullptr;
  jbyte* bytes_ = nullptr;
};

using ScopedBytesRO = ScopedBytes<const jbyte, JNI_ABORT>;
using ScopedBytesRW = ScopedBytes<jbyte, 0>;
