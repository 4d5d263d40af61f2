"""Conventional shorthand of chat and of the lab. A bar parts the senses of one abbreviation."""

_CHAT = """
    abt=about; arnd=around; aprox appx apprx=approximately; b4=before; bc bcs bcoz coz cuz=because;
    btwn betw btn=between; thru thro=through; thruout=throughout; tho=though; til=until;
    pls plz plse plox pliz=please; thx thnx thanx tks thks tysm tia=thanks; gimme=give me;
    lemme=let me; wanna=want to; gonna=going to; gotta=have to; hafta=have to; tryna=trying to;
    dunno idk=I don't know; smth sth smthg somethin sumthin=something; evth evrything=everything;
    lil=little; kinda sorta=somewhat; prolly=probably; mayb=maybe; rly rlly=really; esp=especially;
    obv obvs obvi=obviously; defo=definitely; sry soz=sorry; rn=now; tmrw tmr=tomorrow; 2day=today;
    gr8=great; kk okie=ok; yea yeh=yes; wat wut wht=what; wats whts=what is; wheres=where is;
    hows=how is; y'all yall=you; ppl=people; pic pics img=picture; imgs=images; sux=sucks;
    w/o w/out=without; w/in=within; b/c=because; b/w=between|grayscale; nvm=never mind; abv=above;
    blw=below; bkwd=backward; fwd=forward; nxt=next; prv=previous; cur curr=current; orig=original;
    dflt=default; diff=difference|different; lrg=large; incl=including; poss=possible; jus=just;
    sho=show; excl=excluding; wrt=relative to; rel=relative; approx=approximately; req=required;
    nec=necessary; pref=preferably; amt=amount; bcuz=because
"""
_PICTURES = """
    col clr=color; cols=colors; bkg bkgd bkgnd bgnd bckg backgr=background; blk=black; wht=white;
    grn=green; blu=blue; ylw yel=yellow; orng=orange; gry=gray; mgt=magenta;
    greysc graysc=grayscale; b&w=grayscale; cb=colorbar; sb sbar=scale bar; lbl=label; lbls=labels;
    annot=annotation; txt=text; ttl=title; bbox=bounding box; transp=transparent;
    seethru=see-through; transl=translucent; opac=opacity; opq=opaque; wf=wireframe; wire=wireframe;
    rend rndr=rendering; volrend volren=volume rendering; vol=volume; vols=volumes;
    surf srf=surface; surfs=surfaces; isosurf=isosurface; isos=isosurfaces; isoval=isovalue;
    cont ctr=contour|center; conts=contours; thr thres thresh thld=threshold; slc=slice;
    slcs=slices; sect=section; xsec xsect xsection=cross section; pln=plane;
    ax axl tra transv=axial; cor coro=coronal; sag sagg=sagittal; obl=oblique; orth=orthogonal;
    ortho=orthographic|orthogonal; persp=perspective; proj=projection; projs=projections;
    maxproj=maximum projection; zproj=z projection; horiz horz hor=horizontal; vert=vertical;
    perp=perpendicular; cam=camera; rot=rotate; cw=clockwise; ccw acw=counterclockwise;
    az azim=azimuth; elev=elevation; sup=superior; lft=left; rt rgt=right; btm=bottom; mid=middle;
    cntr=center; pos=position|positive; neg=negative; idx=index; lvl=level; lvls=levels;
    win wdw wndw=window; rng=range; lim=limit; lims=color limits; inv=invert; rev=reversed;
    lin=linear; sym symm=symmetric; exag=exaggeration; anim=animate|animation; vid=video; frm=frame;
    frms=frames; res=resolution; dims=dimensions; sz=size; ht hgt=height; wid=width; len=length;
    thk=thickness; dist=distance|distribution; diam dia=diameter; coord=coordinate;
    coords=coordinates; pts=points; incr inc=increase; decr=decrease; disp=displacement|display;
    calc=compute; conv=convert|convention
"""
_DATA = """
    ch chan chn chnl=channel|channels; chs chans=channels; vox=voxel|voxels; voxs=voxels;
    px pix=pixel|pixels; int=intensity; intens=intensity; integ=integral; fluo fluor=fluorescence;
    obj=object|objects; objs=objects; nuc nucl=nuclei; seg segm=segmentation; val=value;
    vals=values; var=variable|variance; vars=variables; fld=field; flds=fields; num nr nbr=number;
    cnt=count; tot=total; pct perc=percent; pctl pctile ptile=percentile; frac=fraction;
    avg ave av=mean; avgd=averaged; med=median; stdev stddev sdev=standard deviation;
    stat stats=statistics; hist histo=histogram; distr distrib=distribution; prof=profile;
    tbl=table; wtd wgt wghtd=weighted; glob glbl=global; zon=zonal; merid=meridional; anom=anomaly;
    anoms=anomalies; clim climo=climatology; seas=seasonal; mo mon mth=month; mos mths=months;
    yr=year; yrs=years; hr=hour; hrs=hours; tstep=time step; tsteps=time steps;
    ts=time series|time step; tseries tser timeser=time series; tavg=time mean; lat=latitude;
    lats=latitudes; lon lng=longitude; lons=longitudes; deg degs=degrees; stereo=stereographic;
    merc=mercator; moll=mollweide; coasts=coastlines; atl=atlantic; pac=pacific; gauss=gaussian;
    filt=filter; sig=sigma; norm=normalized|normal; abs=absolute; mag magn=magnitude|magenta;
    comp=component|composite; vec vect=vector; vecs=vectors; grad=gradient; div=divergence;
    lap lapl=laplacian; deriv=derivative; vort=vorticity; crit=criterion; vel velo=velocity;
    spd=speed; temp tmp=temperature; pres=pressure; dens=density; conc=concentration;
    visc=viscosity; sal=salinity; precip=precipitation; displ=displacement; defl=deflection;
    strm strml slines=streamlines; elem=element; elems=elements; recon=reconstruction;
    neuro=neurological; radiol=radiological; abd abdo=abdomen; mediast=mediastinal; subd=subdural;
    celcius centigrade=celsius
"""


def _table(*lists: str) -> dict[str, tuple[str, ...]]:
    table: dict[str, tuple[str, ...]] = {}
    for entry in ";".join(lists).split(";"):
        shorts, _, senses = entry.partition("=")
        for short in shorts.split():
            table[short] = (*table.get(short, ()), *" ".join(senses.split()).split("|"))
    return table


ABBREVIATIONS = _table(_CHAT, _PICTURES, _DATA)
