// flags: -std=c23
#embed "_first/bytes.dat"
;
#embed "_first/bytes.dat" limit(1 + 1) __prefix__(f(0), ) suffix(, 0) if_empty(wrong)
;
#embed "_first/bytes.dat" limit(0) prefix(wrong) if_empty(empty)
__STDC_EMBED_FOUND__
#if __has_embed("_first/bytes.dat") == 1 && __has_embed("_first/bytes.dat" limit(0)) == 2 && 1'0 == 10 && true
#if !__has_embed("absent.dat") && !__has_embed("_first/bytes.dat" vendor::thing(1))
queries
#endif
#endif
