warpmark_module(checks USES models support trace submission plan evidence spec result)
warpmark_link_whole(warpmark_checks)
