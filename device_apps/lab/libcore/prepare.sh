# Copies libcore 10 here, patched for what Debian lacks, and lists its Java in sources.txt.
set -eu
(cd ../source; tar -c --exclude='*/src/test' ./*.bp dalvik json libart luni ojluni xml) | tar -x --no-same-owner
# Android's fork of ICU4J and fdlibm are not packaged: use stock ICU4J and libm.
grep -rl --include='*.java' 'android\.icu' luni/src/main ojluni/src/main libart/src/main dalvik/src/main |
  xargs sed -i 's/android\.icu\./com.ibm.icu./g'
J=ojluni/src/main/java
sed -i 's/DecimalFormat_ICU58_Android/DecimalFormat/g' $J/java/text/DecimalFormat.java
sed -i 's/forLocale(locale), calendarType)/forLocale(locale).setKeywordValue("calendar", calendarType))/' \
  $J/sun/util/locale/provider/CalendarDataUtility.java
perl -0pi -e 's/Calendar\.getDateTimeFormatString\(.*?\);/((com.ibm.icu.text.SimpleDateFormat) com.ibm.icu.text.DateFormat.getDateTimeInstance(convertStyle(dateStyle), convertStyle(timeStyle), locale)).toPattern();/s' \
  $J/java/time/format/DateTimeFormatterBuilder.java
sed -i 's#"../../external/fdlibm/fdlibm.h"#<math.h>#; s/ieee_//g' ojluni/src/main/native/StrictMath.c
# Of the security providers, the lab has one of its own and libcore's.
sed -i '/^security.provider.[34]=/d' luni/src/main/java/java/security/security.properties
# ICU4C's data is linked in.
perl -0pi -e 's/icu_datamap_from_runtime_module_ = IcuDataMap::Create\(.*?\n    \}//s' \
  luni/src/main/native/libcore_icu_ICU.cpp

for group in openjdk_javadoc openjdk_mmodule_extra openjdk_internal openjdk_lambda_stub non_openjdk_javadoc non_openjdk_java; do
  sed -n "/name: \"${group}_files\"/,/^}/p" openjdk_java_files.bp non_openjdk_java_files.bp
done | grep -oE '"[^":]+\.java"' | tr -d '"' | grep -v Java9LanguageFeatures | sort -u > sources.txt
