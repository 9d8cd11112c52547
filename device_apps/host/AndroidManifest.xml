<?xml version="1.0" encoding="utf-8"?>
<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="PACKAGE" android:versionCode="1">
    <uses-sdk android:minSdkVersion="21" android:targetSdkVersion="34" />
    <application android:label="arthook host" android:debuggable="DEBUGGABLE" android:allowBackup="false" />
    <instrumentation android:name="arthook.host.Runner" android:targetPackage="PACKAGE" />
</manifest>
